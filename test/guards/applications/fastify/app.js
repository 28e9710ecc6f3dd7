const app = require('fastify')();
const bearer = require('@fastify/bearer-auth');
const ok = async () => ({});
app.register(require('./auth'));
app.get('/health', ok);
app.register(require('./notes'), { prefix: '/notes' });
app.register(
  async (api) => {
    await api.register(bearer, { keys: new Set(['k']) });
    api.get('/secret', ok);
    api.register(
      async (v2) => {
        v2.get('/deep', ok);
      },
      { prefix: '/v2' },
    );
  },
  { prefix: '/api' },
);
app.register(async (site) => {
  site.get('/me', { onRequest: [site.authenticate] }, ok);
  site.route({ method: ['PUT', 'DELETE'], url: '/me', preHandler: site.authenticate, handler: ok });
  site.post('/feedback', async (request, reply) => {
    if (!request.body?.text) return reply.code(400).send();
    return {};
  });
});
app.register(
  async (team) => {
    team.addHook('preHandler', async (request, reply) => {
      if (request.routeOptions.config.public) return;
      if (!request.headers.authorization) return reply.code(401).send();
    });
    team.get('/logo', { config: { public: true } }, ok);
    team.get('/members', ok);
  },
  { prefix: '/team' },
);
app.register(
  async (docs) => {
    docs.register(bearer, { keys: new Set(['k']), addHook: false });
    docs.get('/index', ok);
  },
  { prefix: '/docs' },
);
module.exports = app;
