overrides:
  - fqcn: app.LoginTest
    method: guestCannotDelete
    tags: [security, access-control]
    accept: [placebo]
    expires: 2999-01-01
    note: The store must not be reached.
  - file: LoginTest.java
    method: formatsDate
    securityRelevant: false
    reason: Layout only.
