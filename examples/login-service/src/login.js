const { randomUUID } = require('node:crypto');
const { verifyPassword } = require('./passwords');

const MOST_ATTEMPTS = 3;
const SESSION_MS = 30 * 60 * 1000;

function createLoginService({ users, audit, now = Date.now }) {
  const failures = new Map();
  const sessions = new Map();

  return {
    login(name, password) {
      if (failures.get(name) >= MOST_ATTEMPTS) return { status: 429 };
      const user = users.find((each) => each.name === name);
      if (!user || !verifyPassword(password, user.passwordHash)) {
        failures.set(name, (failures.get(name) ?? 0) + 1);
        audit.record('login-failed', name);
        return { status: 401 };
      }
      const token = randomUUID();
      sessions.set(token, { user, expires: now() + SESSION_MS });
      return { status: 200, token };
    },

    logout(token) {
      sessions.delete(token);
      audit.record('logout');
    },

    listUsers(token) {
      const session = sessions.get(token);
      if (!session || session.expires < now()) return { status: 401 };
      if (session.user.role !== 'admin') return { status: 403 };
      return { status: 200, users: users.map(({ name, role }) => ({ name, role })) };
    },
  };
}

module.exports = { createLoginService };
