const router = require('express').Router();
const { requireUser, requireRole, validateNote } = require('./auth');
const notes = new Map([['1', { ownerId: 'ann' }]]);
router.get('/featured', (req, res) => res.json([]));
router.use(requireUser);
router.post('/', validateNote, (req, res) => res.sendStatus(201));
router
  .route('/:id')
  .get((req, res) => {
    const note = notes.get(req.params.id);
    if (!note || note.ownerId !== req.user.id) return res.sendStatus(404);
    res.json(note);
  })
  .delete(requireRole('admin'), (req, res) => res.sendStatus(204));
module.exports = router;
