/** The words by which guards are told. They are matched against `wordsIn` of some code. */

/** What says "refused", whatever the condition was. */
export const REFUSES =
  /\b(?:401|403|429|unauth(?:ori[sz]ed|enticated)|forbid(?:den)?|(?:access|permissions?) (?:is )?denied|not (?:authori[sz]ed|authenticated|logged in)|too many (?:\w+ )?(?:requests|attempts)|rate limit(?:ed| exceeded)|throttled|(?:authentication|authori[sz]ation|auth|permissions?|privileges?|security|credentials?|csrf(?: token)?) (?:exception|error|failed|failure|required)|(?:insufficient|missing|no|lacks?|without|not have|t have|not enough) (?:\w+ )?(?:permissions?|privileges?|rights)|insufficient scope|(?:invalid|bad|incorrect|wrong) (?:user ?name or |email or )?(?:credentials?|password)|login required|return challenge)\b|\bredirect\w*\b.{0,60}\b(?:log ?in|sign ?in)\b|\bhandle no permission\b/;

/** What says so of a credential that is there and is not good. */
export const REJECTS_CREDENTIAL =
  /\b(?:invalid|bad|incorrect|wrong|expired|revoked) (?:(?:access|refresh|auth|reset|id) )?(?:token|signature|session|grant|api key|otp|totp|nonce|secret)\b|\b(?:token|signature|session|password|otp|totp|nonce|code verifier) (?:\w+ ){0,2}(?:expired|invalid|mismatch(?:ed)?|incorrect|revoked|not match|verification failed)\b|\b(?:account|user) (?:is )?(?:locked|suspended|banned)\b/;

/** Any other answer that turns a request down. */
export const TURNS_DOWN =
  /\b(?:40[04-9]|41\d|422|not ?found|bad request|abort\w*|reject|deny|redirect\w*|fail|failure|failed|error|errorf|err|exception|not allowed)\b/;

/** The fault is the program's or its operator's, and nobody is refused. */
export const OWN_FAULT =
  /\b(?:50\d|internal server|type error|range error|null pointer|argument null|not (?:implemented|supported|configured)|unsupported operation|(?:mis|improperly )configur\w+|configuration (?:exception|error)|assertion error|must be (?:set|configured|provided|specified)|cannot be (?:null|empty))\b/;

/** A condition that only asks how something else has failed. */
export const SORTS_FAILURE =
  /\b(?:status(?: code)?|code)\b.*\b(?:4\d\d|unauthori[sz]ed|forbidden)\b|^(?:\w+ )?(?:e|ex|err|error|exc|exception|cause|throwable) (?:instanceof|is (?!null|not|none)\w+|code|name|message|type)\b|^(?:errors (?:is|as)|isinstance (?:e|ex|err|error|exc))\b/;

/** A question about what somebody may do, or about a secret that they have shown. */
export const ASKS_ACCESS =
  /\b(?:can (?!be\b|parse|convert|handle|cast|seek|retry|scale|add seats)\w+|may \w+|(?:has|have|lacks|check) (?:\w+ ){0,3}(?:perms?|permissions?|roles?|access|authority|authorities|scopes?|rights?|privileges?)|(?:is|not) (?:an? |\w+ ){0,2}(?:admin|administrator|owner|superuser|staff|member|moderator|author|authenticated|anonymous|authori[sz]ed|permitted|banned|suspended|revoked|locked out)|(?:user|account|member|actor|caller|principal|session|claims) (?:is )?(?:admin|active|roles?|permissions?|scopes?|banned|suspended|locked)|(?:permissions?|roles|scopes|privileges) (?:includes|contains|has|some|any|every)|authori[sz]e(?:d| async)?|permitted|access (?:allowed|granted)|allowed to|(?:is|user) allowed|logged in|owns|owned by|belongs to (?:user|org\w*|tenant|team)|(?:verify|check|compare|validate|matches|valid) (?:\w+ )?(?:password|secret|signature|hash|hmac|otp|totp|captcha|csrf|jwt|token|credentials?)(?! (?:length|strength|format|policy|complexity))|(?:password|token|signature|secret) (?:\w+ )?(?:valid|matches|verify|compare)|(?:fixed time|constant time|timing safe) \w+|compare digest|hmac equal|bcrypt compare|current (?:context|user) (?:\w+ )?(?:access|manage|edit|view|delete|create|read|write|admin|owner|organization (?:user|admin|owner)|provider))\b/;

/** One side of a comparison that says whose something is, and who asks. */
export const NAMES_OWNER =
  /\b(?:owner|owned|author|creator|created by|tenant|user|account|org|organi[sz]ation|team|workspace|company|customer|project|provider|grantor|grantee|member|client|application|principal|sender|recipient)(?: u?u?id| name| login| pk)?$|\b(?:uid|sub|subject|username)$/;
export const NAMES_ROLE = /\b(?:roles?|permissions?|access level|privileges?)$/;
export const NAMES_SECRET =
  /\b(?:password(?: hash)?|secret|signature|(?:csrf|api|webhook|access|auth) (?:key|token)|hmac|nonce)$/;

/** A function whose purpose is to check. */
export const CHECKS =
  /^(?:check|assert|ensure|require[sd]?|verify|validate|authori[sz]e|authenticate|guard|enforce|must|demand|deny|forbid|protect|restrict|throw (?:if|unless|on|when)|abort (?:if|unless)|raise (?:if|unless)|fail (?:if|unless)|reject (?:if|unless))\b|\band (?:check|assert|verify)\b|\b(?:or (?:throw|fail|403|401)|check|guard|required)(?: async)?$/;

/** Such a check is one of security, even if its body cannot be read. */
export const CHECKS_ACCESS =
  /^(?:\w+ ){0,2}(?:authori[sz]e|authenticate)(?: async)?$|\b(?:check|assert|ensure|require|verify|validate|enforce|demand) (?:\w+ ){0,3}(?:perms?|permissions?|roles?|access|admin|owner|ownership|auth|authori[sz]ed|authori[sz]ation|authenticated|logged in|login|privileges?|scopes?|csrf|jwt|signature|throttles)\b|^jw[st] verify$|\bthrow unless can$/;

/** A call that throws unless its first argument holds. */
export const ASSERTS =
  /^(?:assert(?: that| true)?|invariant|require|check(?: argument| state)?|ensure|is true|abort (?:if|unless))$/;

/** A function whose answer no is a refusal. */
export const DECIDES =
  /^(?:can (?:activate|access|view|read|edit|write|update|delete|manage|create)|has (?:\w+ )?(?:permissions?|access|role|scope)|is (?:\w+ )?(?:allowed|authori[sz]ed|permitted)|authori[sz]e|pre handle|check (?:\w+ )?(?:permissions?|access|password))\b/;

/** A middleware, decorator or base class of a library that refuses, by its own names and its package's. */
export const LIBRARY_GUARD =
  /\b(?:authenticated?|authenticator|authori[sz]e[dr]?|(?:basic|bearer|key|jwt|token|digest|requires?|with|ensure|check|verify) ?auth|auth (?:guard|middleware|required)|(?:check|verify) jwt|\w*jwt(?: with config)?$|csurf|csrf(?! (?:exempt|cookie|token))|rate ?limit(?:er)?|httprate|throttler?|limiter|slow down|ip restriction|(?:login|permissions?|roles?|scopes?|admin|staff member|jwt|auth|token|superuser) (?:required|accepted)|requires? (?:login|user|admin|roles?|permissions?|scopes?|session)|ensure logged in|(?:user )?passes test|has (?:roles?|permissions?|scopes?)|is (?:admin|logged in)|protect(?:ed)?$|o ?auth 2 \w+ bearer|oauth 2 \w+ bearer|http (?:bearer|basic|digest)$|api key (?:header|query|cookie)$|casbin|fastify bearer)\b/;
export const LIBRARY_NO_GUARD =
  /\b(?:initialize|session|router|routes|verifier|exempt|not required|optional|init app|errorhandler|cookie|storage|options)$/;

/** A marking of the project's own that takes a guard away. */
export const EXEMPTS =
  /^(?:is )?(?:public|anonymous|allow|skip|no|bypass|open|exempt|ignore|unsecured|unprotected|unauthenticated|permit|disable|without|optional)\b|\b(?:exempt|not required|allowed)$/;

/** A type that runs before handlers. */
export const INTERCEPTS =
  /\b(?:interceptor|aspect|filter|guard|middleware|advice|activate|dynamic feature|voter|authori[sz]er|authori[sz]ation (?:handler|manager))\b/;

/** A lookup by something that only its owner knows. */
export const FINDS_BY_SECRET =
  /\b(?:by (?:\w+ ){0,2}(?:token|secret|api key|(?:reset|activation|access|verification|invit\w+) (?:key|code))|(?:activate|complete|confirm|consume|redeem|verify)\b.*\b(?:key|token|code))\b/;

/** What somebody has paid for, which is no matter of security. */
export const OF_A_PLAN = /\b(?:premium|plan|quota|seats?|subscribed|feature|licen[sc]e|daily)\b/;

/** A lookup of one thing among those of whoever asks. */
export const FINDS_OWN =
  /^(?:await )?(?!.*\b(?:create|update|delete|save|insert)\b).*\b(?:(?:req|request|ctx|context|session|auth|locals|state|g) (?:user|tenant|account)\b|current (?:user|tenant)|principal|(?<=\bid\b.*)(?:user|owner|tenant) id\b|(?:user|owner|tenant) id\b.*\bid\b|and (?:owner|user|tenant)\b)/;

/** Something is there already, or was typed twice and differently. Neither is a matter of security. */
export const CLASHES =
  /\b(?:already (?:used|exists?|taken|in use)|duplicate|passwords (?:\w+ ){0,2}(?:match|differ))\b/;

export const VERIFIES_TOKEN = /^(?:jw[st]|jsonwebtoken)\.verify$/i;

/** A decorator of a library's object that only registers the function. */
export const TAKES_CALLBACK = /\b(?:handler|loader|callback|getter|processor)$|^verify (?:password|token)$|^get \w+/;
