import { createMiddleware } from 'hono/factory';
import { HTTPException } from 'hono/http-exception';
export const requireUser = createMiddleware(async (c, next) => {
  if (!c.req.header('x-user')) throw new HTTPException(401);
  c.set('user', { id: c.req.header('x-user') });
  await next();
});
