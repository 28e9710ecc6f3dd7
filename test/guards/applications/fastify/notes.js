const notes = { 1: { ownerId: 'ann' } };
module.exports = async function (fastify) {
  fastify.get('/early', async () => []);
  fastify.addHook('onRequest', fastify.authenticate);
  fastify.get('/:id', async (request, reply) => {
    const note = notes[request.params.id];
    if (note.ownerId !== request.user.id) return reply.code(404).send();
    return note;
  });
};
