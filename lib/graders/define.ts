import type { z } from 'zod';
import type { Grade } from '../../schemas/grade.ts';
import type { Json } from '../../schemas/json.ts';
import type { Grader } from '../../schemas/plan.ts';
import type { GraderSetting, GradingServices, Subject } from './types.ts';

export type Scale = [min: number, max: number];

/** What a grader finds, before `not-`. Its reason states a fact, so that it reads right either way. */
export interface Mark {
  /** `malformed` is an output that cannot be graded through its own fault: it fails, under `not-` too. */
  status: 'pass' | 'fail' | 'scored' | 'malformed' | 'error';
  reason: string;
  /** Without it, the score is 1 for a pass and 0 for a fail. */
  score?: number;
  /** Rows for its criteria or members. */
  parts?: Grade[];
}

interface Checking extends GraderSetting {
  negated: boolean;
  checkMembers(written: unknown[]): Promise<Grader[]>;
}

/** The subject after the grader's own `transform` and `field`. */
export interface Graded extends Subject {
  /** The output as text, in NFC. */
  text: string;
}

interface Grading extends GradingServices {
  /** The grader's full name, which its parts are named after. */
  name: string;
  gradeMembers(members: Grader[], threshold: number | null): Promise<Mark>;
}

export interface GraderType<Keys extends z.ZodRawShape = z.ZodRawShape, Options = Record<string, unknown>> {
  type: string;
  /** Shown by editors. */
  description: string;
  /** The keys that it takes besides those that every grader has. */
  keys: Keys;
  /** Whether a model gives the grade. */
  judged?: boolean;
  /** Turns what was written into plain JSON for the plan. Throws an `InputError` where it could never work. */
  prepare(written: z.output<z.ZodObject<Keys>>, setting: Checking): Options | Promise<Options>;
  grade(options: Options, subject: Graded, services: Grading): Mark | Promise<Mark>;
  /** What it looks for, for reports. */
  expected?(options: Options): Json;
  /** Where its scores have known bounds. They count in a result's score as 0 to 1, mirrored by `not-`. */
  scale?(options: Options): Scale | null;
  /** Whether it can pass a reply that is empty because it stopped for this reason. */
  awaitsStop?(options: Options, stopReason: string): boolean;
}

/** Ties a grader's options to its schema, then forgets both so that all graders fit in one table. */
export function defineGrader<Keys extends z.ZodRawShape, Options>(grader: GraderType<Keys, Options>): GraderType {
  return grader as unknown as GraderType;
}

export function passIf(holds: boolean, reason: string): Mark {
  return { status: holds ? 'pass' : 'fail', reason };
}

/** A mean of decimals can fall short of the bar by rounding alone. */
export function reaches(score: number, threshold: number): boolean {
  return score >= threshold - 1e-9;
}

export function rounded(score: number): number {
  return Number(score.toPrecision(4));
}
