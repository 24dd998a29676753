import {
  DeleteObjectCommand,
  GetObjectCommand,
  ListObjectsV2Command,
  type ListObjectsV2CommandInput,
  NoSuchKey,
  PutObjectCommand,
  S3Client,
  S3ServiceException,
} from '@aws-sdk/client-s3';
import { InputError, messageOf, StoreOutage } from '../errors.ts';
import type { StoredFile } from './store.ts';

const CREDENTIALS = 'Check the AWS credentials: AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, AWS_PROFILE, or a role.';

const FIXES: Record<string, string> = {
  NoSuchBucket: 'Create the bucket, or check its name.',
  AccessDenied: 'The store needs s3:ListBucket, s3:GetObject, s3:PutObject and s3:DeleteObject.',
  CredentialsProviderError: CREDENTIALS,
  ExpiredToken: CREDENTIALS,
  InvalidAccessKeyId: CREDENTIALS,
  SignatureDoesNotMatch: CREDENTIALS,
};

export interface S3Object extends StoredFile {
  etag: string;
}

export interface Version {
  content: Buffer;
  etag: string;
}

/** The four S3 requests that a store needs, with keys relative to its prefix. */
export class S3Bucket {
  /** Of a service other than Amazon's. */
  readonly endpoint = process.env.AWS_ENDPOINT_URL_S3 || process.env.AWS_ENDPOINT_URL || undefined;
  private readonly name: string;
  private readonly prefix: string;
  private readonly client: S3Client;

  constructor(private readonly location: string) {
    const [name = '', ...folders] = location.slice('s3://'.length).split('/');
    if (!/^[\w.-]{3,}$/.test(name) || folders.some((folder) => /^\.\.?$/.test(folder))) {
      throw new InputError(`${location} is not a place in a bucket. Write it like s3://my-bucket/evals.`);
    }
    this.name = name;
    this.prefix = [...folders.filter(Boolean), ''].join('/');
    this.client = new S3Client({
      // Other services seldom have a host name for each bucket, or mind the region.
      ...(this.endpoint && { forcePathStyle: true, region: process.env.AWS_REGION || 'us-east-1' }),
      followRegionRedirects: true,
      // Not every service knows the newer checksums, and the signature covers the content anyway.
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
      requestHandler: {
        connectionTimeout: 10_000,
        socketTimeout: 30_000,
        httpAgent: { maxSockets: 256 },
        httpsAgent: { maxSockets: 256 },
      },
    });
  }

  async get(key: string): Promise<Version | undefined> {
    try {
      const { Body, ETag = '' } = await this.client.send(new GetObjectCommand(this.placeOf(key)));
      return { content: Buffer.from((await Body?.transformToByteArray()) ?? []), etag: ETag };
    } catch (error) {
      return error instanceof NoSuchKey ? undefined : this.explain(error);
    }
  }

  async put(key: string, content: Buffer): Promise<Version> {
    const command = new PutObjectCommand({ ...this.placeOf(key), Body: content });
    const { ETag = '' } = await this.client.send(command).catch(this.explain);
    return { content, etag: ETag };
  }

  async delete(key: string): Promise<void> {
    await this.client.send(new DeleteObjectCommand(this.placeOf(key))).catch(this.explain);
  }

  /** With `shallow`, what lies deeper is summed up in `folders`. */
  async list(
    folder: string,
    { shallow = false, after }: { shallow?: boolean; after?: string } = {},
  ): Promise<{ objects: S3Object[]; folders: string[] }> {
    const Prefix = `${this.prefix}${folder}/`;
    const input: ListObjectsV2CommandInput = {
      Bucket: this.name,
      Prefix,
      Delimiter: shallow ? '/' : undefined,
      StartAfter: after && Prefix + after,
    };
    const objects: S3Object[] = [];
    const folders: string[] = [];
    do {
      const page = await this.client.send(new ListObjectsV2Command({ ...input })).catch(this.explain);
      for (const { Key = '/', Size = 0, LastModified, ETag = '' } of page.Contents ?? []) {
        // Consoles mark a folder with an empty object.
        if (Key.endsWith('/')) continue;
        objects.push({ key: Key.slice(this.prefix.length), size: Size, modifiedMs: Number(LastModified), etag: ETag });
      }
      for (const { Prefix = '' } of page.CommonPrefixes ?? []) folders.push(Prefix.slice(this.prefix.length, -1));
      input.ContinuationToken = page.NextContinuationToken;
    } while (input.ContinuationToken);
    return { objects, folders };
  }

  private placeOf(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.name, Key: this.prefix + key };
  }

  /** The SDK has retried by now. What may yet pass is an outage, and the rest is the user's to mend. */
  private readonly explain = (error: unknown): never => {
    const { name, code } = error as NodeJS.ErrnoException;
    const problem = messageOf(error) || code || name;
    const status = error instanceof S3ServiceException ? (error.$metadata.httpStatusCode ?? 500) : undefined;
    const mayPass = status
      ? status >= 500 || status === 429 || name === 'RequestTimeout'
      : code || /Timeout/.test(name);
    if (mayPass) throw new StoreOutage(`The store ${this.location} is not answering (${problem}).`);
    const fix = FIXES[name] ?? 'Check AWS_REGION, and AWS_ENDPOINT_URL_S3 for a service other than Amazon S3.';
    throw new InputError(`The store ${this.location} cannot be used (${problem}). ${fix}`);
  };
}
