import type { Verdict } from '../../model/classification.ts';
import model from './model.json' with { type: 'json' };
import { signalsOf, type Subject } from './signals.ts';
const w = new Map(Object.entries(model.w));
export function classifyOffline(s: Subject): Verdict {
  const sig: any = signalsOf(s); const all = new Map();
  for (const r of ['name','suite','check','act','setUp','text']) for (const t of sig[r].keys()) if (!t.includes(' ')) all.set(t,1);
  sig.all = all; let z = model.b;
  for (const r in sig) for (const t of sig[r].keys()) z += (w.get(r+':'+t) ?? 0) * (model.W as any)[r] / (r==='hostile'?1:Math.sqrt(sig[r].size+4));
  const p = 1/(1+Math.exp(-z));
  return {kind:p>.5?'security':'not-security',by:'x',tags:[],reason:'',confidence:Math.max(p,1-p)};
}
