package io.tidewater.sink.horizon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccountTest {
  @ParameterizedTest
  @CsvSource({
    "myorg-books, myorg-books, MYORG-BOOKS",
    "' MyOrg-My_Books\r\n', myorg-my-books, MYORG-MY_BOOKS",
    "MYORG.MY_BOOKS, myorg-my-books, MYORG-MY_BOOKS",
    "https://myorg-my_books.snowflakecomputing.com/console/login#/, myorg-my-books, MYORG-MY_BOOKS",
    "HTTPS://myorg-books.snowflakecomputing.com:443/polaris/api/catalog, myorg-books, MYORG-BOOKS",
    "jdbc:snowflake://myorg-books.snowflakecomputing.com/?db=X, myorg-books, MYORG-BOOKS",
    "https://app.snowflake.com/myorg/my_books/#/homepage, myorg-my-books, MYORG-MY_BOOKS",
    "https://app.snowflake.com/us-east-2.aws/xy12345/worksheets, xy12345.us-east-2.aws, XY12345",
    "xy12345.eu-west-1, xy12345.eu-west-1, XY12345",
    "myorg-books.privatelink, myorg-books.privatelink, MYORG-BOOKS",
    "xy12345.privatelink, xy12345.privatelink, XY12345"
  })
  void takesAnAccountAsPeopleFindIt(String typed, String host, String name) {
    assertThat(Account.parse(typed)).isEqualTo(new Account(host + ".snowflakecomputing.com", name));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "my org",
        "<account>",
        "https://app.snowflake.com",
        "https://example.com/a",
        "a@b"
      })
  void refusesWhatIsNoAccount(String typed) {
    assertThatThrownBy(() -> Account.parse(typed)).hasMessageContaining("ORG-ACCOUNT");
  }
}
