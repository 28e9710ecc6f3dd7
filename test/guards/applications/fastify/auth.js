const fp = require('fastify-plugin');
module.exports = fp(async (fastify) => {
  fastify.decorate('authenticate', async (request, reply) => {
    if (!request.headers['x-user']) return reply.code(401).send({ error: 'sign in' });
    request.user = { id: request.headers['x-user'] };
  });
});
