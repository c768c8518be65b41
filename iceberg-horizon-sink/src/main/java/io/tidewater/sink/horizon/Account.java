package io.tidewater.sink.horizon;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A Snowflake account.
 *
 * @param host has hyphens for underscores, which TLS name checks would refuse
 * @param name as a key-pair token has it: in upper case, and without region
 */
record Account(String host, String name) {
  private static final String DOMAIN = ".snowflakecomputing.com";
  private static final Pattern WEB_APP =
      Pattern.compile("app[\\w.-]*\\.snowflake\\.com/([\\w.-]+)/([\\w-]+).*");
  private static final Pattern LABELS = Pattern.compile("[\\w-]+(\\.[\\w-]+)*");

  /** Takes an account identifier, a locator with its region, or an address from a browser. */
  static Account parse(String typed) {
    String text = typed.strip().toLowerCase(Locale.ROOT).replaceFirst("^(jdbc:)?[a-z]+://", "");
    Matcher app = WEB_APP.matcher(text);
    if (app.matches()) {
      boolean region = app.group(1).contains("-");
      text = region ? app.group(2) + "." + app.group(1) : app.group(1) + "-" + app.group(2);
    }
    // ORG.ACCOUNT is how SQL names it. A region would have a hyphen.
    text =
        text.replaceFirst("(:443)?([/?#].*)?$", "")
            .replaceFirst("^(\\w+)\\.(?!(?:privatelink|com|net|org|io)$)(\\w+)$", "$1-$2");
    boolean whole = text.endsWith(DOMAIN) || text.endsWith(".snowflakecomputing.cn");
    checkArgument(
        LABELS.matcher(text).matches() && (whole || !text.matches(".*\\.(com|net|org|io)")),
        "Give the account as ORG-ACCOUNT, or its URL, such as https://myorg-myaccount%s",
        DOMAIN);
    return new Account(
        (whole ? text : text + DOMAIN).replace('_', '-'),
        text.replaceFirst("\\..*", "").toUpperCase(Locale.ROOT));
  }

  String catalogUri() {
    return "https://" + host + "/polaris/api/catalog";
  }
}
