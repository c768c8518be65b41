/** The users of the double's account, their four kinds of credential, and their tokens. */
@NullMarked
package io.tidewater.sandbox.horizon.login;

import org.jspecify.annotations.NullMarked;
