import { openPack } from '../pack/container.ts';
import { readKey } from '../pack/keys.ts';
import { verifyPack } from '../pack/verify.ts';
import { readUserFile } from '../support/text.ts';

export function verify(path: string, keyFile: string | undefined): ReturnType<typeof verifyPack> {
  const key = keyFile === undefined ? undefined : readKey(readUserFile(keyFile, 'key'), keyFile, 'public');
  return verifyPack(openPack(path), key);
}
