import { Hono } from 'hono';
import { validator } from 'hono/validator';
import { requireUser } from './auth.mjs';
const shelf = { 1: { ownerId: 'ann' } };
export default new Hono()
  .get('/', (c) => c.json([]))
  .post(requireUser, (c) => c.json({}, 201))
  .get(
    '/search',
    validator('query', (v, c) => (v.q ? v : c.text('q', 400))),
    (c) => c.json([]),
  )
  .get('/:id', requireUser, (c) => {
    const book = shelf[c.req.param('id')];
    if (book.ownerId !== c.get('user').id) return c.notFound();
    return c.json(book);
  });
