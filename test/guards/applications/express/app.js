const express = require('express');
const { expressjwt } = require('express-jwt');
const passport = require('passport');
const Bearer = require('passport-http-bearer');
const { loadUser, requireUser, requireRole, validateNote } = require('./auth');
passport.use(new Bearer((token, done) => done(null, false)));
const app = express();
const ok = (req, res) => res.json({});
app.use(express.json(), loadUser);
app.get('/health', ok);
app.use('/notes', require('./notes'));
app.use('/admin', requireRole('admin'));
app.get('/admin/stats', ok);
app.get('/administrators', ok);
app.use(
  '/api',
  expressjwt({ secret: 's', algorithms: ['HS256'] }).unless({
    path: ['/api/token', { url: '/api/items', methods: ['GET'] }],
  }),
);
app.post('/api/token', ok);
app.get('/api/items', ok);
app.post('/api/items', ok);
app.get('/feed', expressjwt({ secret: 's', algorithms: ['HS256'], credentialsRequired: false }), ok);
app.get('/me', passport.authenticate('bearer', { session: false }), ok);
app.post('/feedback', validateNote, ok);
app.route('/settings').get(ok).all(requireUser).put(ok);
app.all('/billing/*splat', requireUser);
app.get('/billing/invoices', ok);
app.get('/late', ok, requireUser);
app.get(['/a', '/b'], [requireUser], ok);
module.exports = app;
