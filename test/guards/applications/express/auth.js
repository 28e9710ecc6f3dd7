exports.requireUser = (req, res, next) => {
  if (!req.user) return res.status(401).json({ error: 'sign in' });
  next();
};
exports.requireRole = (role) => (req, res, next) => {
  if (req.user?.role !== role) return res.sendStatus(403);
  next();
};
exports.loadUser = (req, res, next) => {
  if (req.get('x-user')) req.user = { id: req.get('x-user'), role: 'member' };
  next();
};
exports.validateNote = (req, res, next) => {
  if (!req.body?.title) return res.status(400).json({ error: 'title' });
  next();
};
