/** What a guard asks for, told by its words. It gives suggestions and advice, and decides nothing. */
import { wordsIn } from '../support/words.ts';

interface Topic {
  words: RegExp;
  /** The ASVS sections that a defender verifies. */
  sections: string[];
  /** Who or what it must refuse, after "a request". */
  refuses: string;
}

/** The first that matches says most. */
const TOPICS: Topic[] = [
  { words: /\b(?:csrf|xsrf|origin)\b/, sections: ['3.5'], refuses: 'from another site, with no valid CSRF token' },
  {
    words: /\b(?:rate ?limit\w*|limiter|throttl\w+|attempts|too many)\b/,
    sections: ['2.4', '6.3'],
    refuses: 'past the limit',
  },
  { words: /\b(?:tenant|organi[sz]ation|workspace)\b/, sections: ['8.4', '8.2'], refuses: "for another tenant's data" },
  { words: /\b(?:owner\w*|author|user id|belongs)\b/, sections: ['8.2'], refuses: "for another user's data" },
  {
    words: /\b(?:admins?|superuser|staff|roles?|permissions?|authorit\w+|scopes?|rights|pre authorize|secured)\b/,
    sections: ['8.2', '8.3'],
    refuses: 'from a signed-in user who lacks the right',
  },
  { words: /\b(?:mfa|totp|otp|2fa|two factor)\b/, sections: ['6.5'], refuses: 'with a wrong or missing second factor' },
  { words: /\b(?:oauth\d?|oidc)\b/, sections: ['10.2', '10.1'], refuses: 'that breaks the sign-in flow' },
  { words: /\b(?:reset|recover\w*|forgot)\b/, sections: ['6.4'], refuses: 'with a wrong or used code' },
  { words: /\b(?:expire[sd]?|exp)\b/, sections: ['9.2', '7.3'], refuses: 'with an expired token or session' },
  { words: /\bpassword\b/, sections: ['6.3', '6.2'], refuses: 'with a wrong password' },
  {
    words: /\b(?:jwt|signature|token|bearer|api key)\b/,
    sections: ['9.1', '7.2'],
    refuses: 'with a missing or forged token',
  },
  {
    words:
      /\b(?:log ?in|logged|sign ?in|session|auth|authed|authenticat\w+|current user|anonymous|(?:require|not) user)\b/,
    sections: ['8.2', '7.2'],
    refuses: 'from somebody who is not signed in',
  },
];

/** `texts` are the guard's own, and then those around it. */
export function topicOf(...texts: (string | undefined)[]): Topic | undefined {
  return texts
    .map((text = '') => wordsIn(text))
    .map((words) => TOPICS.find((topic) => topic.words.test(words)))
    .find(Boolean);
}
