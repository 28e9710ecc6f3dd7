frameworks: ['asvs-5.0:L1']

controls:
  - id: LOGIN-1
    title: Guessing passwords gets nobody in
    owner: identity
    satisfies: ['asvs-5.0:6.3.1', 'soc2:CC6.1', 'pci-dss-4.0:8.3.4']
    tests:
      - method: 'login * > {rejects the wrong password,locks the account}*'
    code: ['**/src/login.js']

  - id: ACCESS-1
    title: Only administrators list the users
    owner: identity
    satisfies: ['asvs-5.0:8.2.1', 'asvs-5.0:15.3.1', 'soc2:CC6.3', 'pci-dss-4.0:7.2.1']
    tests:
      - method: 'user list *'

  - id: SESSION-1
    title: A session ends at logout, and times out
    owner: identity
    satisfies: ['asvs-5.0:7.4.1', 'pci-dss-4.0:8.2.8']
    tests:
      - method: '* session token*'

  - id: COOKIE-1
    title: Scripts cannot read the session cookie
    owner: web
    tests:
      - tag: asvs-3.3.4

  - id: 'asvs-5.0:4.4.1'
    notApplicable: The service has no WebSockets.
