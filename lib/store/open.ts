import { FolderStore } from './folder-store.ts';
import type { Store } from './store.ts';

export async function openStore(location: string = process.env.EVALPIPE_STORE || '.evalpipe'): Promise<Store> {
  return new FolderStore(location);
}
