const sessionCookie = (token) => `__Host-session=${token}; Path=/; Secure; SameSite=Lax`;

module.exports = { sessionCookie };
