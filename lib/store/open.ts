import { InputError } from '../errors.ts';
import { FolderStore } from './folder-store.ts';
import { DEFAULT_STORE } from './layout.ts';
import type { Store } from './store.ts';

export async function openStore(location: string = process.env.EVALPIPE_STORE || DEFAULT_STORE): Promise<Store> {
  if (location.startsWith('s3://')) return (await import('./s3-store.ts')).S3Store.open(location);
  if (/^(\w{2,}:\/\/|s3:)/i.test(location)) {
    throw new InputError(`${location} cannot be a store. Name a folder, or s3://BUCKET/PREFIX.`);
  }
  return new FolderStore(location);
}
