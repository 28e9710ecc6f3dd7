exports.requireUser = async (ctx, next) => {
  ctx.assert(ctx.state.user, 401, 'sign in');
  await next();
};
exports.adminOnly = async (ctx, next) => {
  if (!ctx.state.user?.admin) {
    ctx.status = 403;
    return;
  }
  await next();
};
exports.errors = async (ctx, next) => {
  try {
    await next();
  } catch (err) {
    if (err.status === 401) {
      ctx.status = 401;
      ctx.body = 'Protected resource';
    } else throw err;
  }
};
