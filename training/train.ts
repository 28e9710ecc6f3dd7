/** See `docs/training.md`. */
import { trainClassifier } from './train-classifier.ts';
import { trainHollowness } from './train-hollowness.ts';

const [checkouts, only] = process.argv.slice(2);
if (!checkouts) throw new Error('Usage: npm run train -- CHECKOUTS [classifier|hollowness]');
if (only !== 'hollowness') await trainClassifier(checkouts);
if (only !== 'classifier') await trainHollowness(checkouts);
