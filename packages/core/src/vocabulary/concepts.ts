/**
 * Words that mean much the same to the classifier, so that it can judge one that its training never
 * showed. Being listed gives a word no weight: all weights are learned. `a_b` is two words in a row.
 */
export const CONCEPTS: Record<string, string> = {
  login: `auth authn authenticate authenticator login logon logout log_in log_out logged_in logged_out sign_in sign_out sign_on
    signin signout sso reauthenticate impersonate remember_me`,
  credential: `password passwd pwd passphrase credential api_key apikey secret bearer basic_auth pin client_secret security_stamp`,
  factor: `mfa 2fa otp totp hotp two_factor multi_factor second_factor passkey webauthn fido attestation captcha recaptcha
    recovery_code backup_code verification_code magic_link passcode passwordless one_time`,
  token: `token jwt jws jwe access_token refresh_token id_token ticket nonce claim issuer audience`,
  protocol: `oauth oidc openid saml pkce dpop kerberos spnego ldap ntlm sasl scram cas consent grant introspect authorization_code
    code_verifier code_challenge client_credentials redirect_uri challenge realm principal`,
  session: `session cookie`,
  permission: `authorize authorizer authz permission privilege acl rbac access_control authority entitlement can_access has_access
    no_access permit secured`,
  role: `role admin administrator owner ownership superuser guest viewer manager member tenant staff moderator scope policy
    read_only readonly master_key`,
  stranger: `anonymous another_user other_user different_user non_admin non_member non_owner not_owner another_team other_team
    another_organization other_organization different_organization another_tenant other_tenant different_tenant cross_tenant
    someone_else foreign outsider their_own not_belong`,
  denial: `unauthorized unauthenticated forbidden forbid deny denial 401 403 access_denied not_allowed not_authorized not_authenticated
    not_permitted insufficient disallow bad_credentials invalid_grant invalid_client invalid_token unauthorised`,
  refusal: `reject refuse block prevent cannot not_allow prohibit restrict enforce require protect guard bypass must_not only`,
  failure: `fail failure throw error exception bad_request 400 422`,
  absent: `not_found notfound 404`,
  success: `allow accept succeed success successful successfully ok valid correct able can`,
  wrong: `invalid wrong incorrect bad mismatch not_match different unknown malformed corrupt illegal untrusted unsigned modified`,
  lapsed: `expire expiry revoke revocation invalidate lockout locked_out suspend ban banned replay reuse rotate deactivate stale lifetime`,
  lacking: `missing without no not`,
  cipher: `encrypt decrypt encryptor decryptor ciphertext plaintext aes rsa ecdsa ecdh eddsa hmac gcm cbc aead chacha hkdf kdf pbkdf
    bcrypt scrypt argon crypto cryptography cryptographic salt iv key_pair private_key public_key key_exchange unprotect secure_random
    pgp seal unseal entropy constant_time`,
  signature: `signature sign signer hash digest sha mac cipher algorithm alg jwk jwks fingerprint thumbprint checksum`,
  transport: `tls ssl mtls https x509 x.509 certificate cert keystore truststore trust pem pkcs ocsp crl starttls host_key`,
  attack: `attack attacker malicious exploit evil tamper forge forgery spoof hijack vulnerability vulnerable cve ghsa smuggle poison
    pollution pollute brute escalate escalation fixation downgrade redos dos bomb timing enumeration_attack unsafe insecure dangerous
    hostile phishing`,
  injection: `xss sqli xxe sql_injection command_injection header_injection code_injection script_injection log_injection crlf
    sanitize sanitizer antisamy external_entity safelist`,
  forgery: `csrf xsrf ssrf antiforgery anti_forgery crumb clickjacking open_redirect traversal zip_slip cross_site`,
  escaping: `escape encode script javascript html_encode strip inject canonicalize`,
  header: `cors csp hsts content_security strict_transport frame_options nosniff same_site samesite http_only httponly same_origin
    cross_origin referrer_policy permissions_policy helmet`,
  disclosure: `redact mask leak sensitive pii expose obfuscate scrub anonymize confidential disclose reveal censor gdpr privacy`,
  hidden: `private hide hidden visible visibility public`,
  audit: `audit security_event`,
  log: `log logger event`,
  throttle: `rate_limit rate_limiter ratelimit throttle too_many 429 attempts quota`,
  filter: `allowlist whitelist blacklist blocklist denylist allow_list block_list deny_list firewall ip origin`,
  size: `too_long too_large too_big exceed oversized limit max maximum 413`,
  security: `security secure safe`,
  validation: `validate validator verify verifier verification check`,
  nothing: `null empty blank undefined nullable npe`,
  argument: `illegal_argument argument_null null_pointer argument_exception type_error argument parameter param`,
  construction: `constructor ctor builder build factory instance instantiate initialize init create_instance`,
  accessor: `getter setter get set property properties accessor`,
  object: `to_string equals equality hash_code hashcode clone copy compare serialize deserialize serializable json mapper map convert converter dto`,
  wiring: `bean configure configuration config register registration wire autowire dependency service_collection options settings default custom
    post_processor provider module`,
  display: `render display show view page ui button label format formatter message localize locale translate style snapshot`,
  storage: `repository dao store save persist migration migrate database cache query list count sort pagination paging search find`,
  telemetry: `metric telemetry observation trace statistics diagnostics`,
  parsing: `parse parser read write stream buffer cancellation_token continuation_token cancel dispose retry timeout`,
};
