import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { messageOf } from '../../lib/errors.ts';
import { plainText } from '../../lib/text.ts';
import type { Labelling, ResultDetail } from '../../schemas/viewer.ts';
import { sendLabel, snapshot } from '../data/source.ts';
import { Badge } from '../parts/badge.tsx';
import { Message } from '../parts/states.tsx';

interface LabelProps {
  of: Omit<Labelling, 'label' | 'note'>;
  given: ResultDetail['label'];
  onSaved(): void;
}

const HINT = '`evalpipe calibrate` checks the judge against your labels.';

export function Label({ of, given, onSaved }: LabelProps): VNode | null {
  const [note, setNote] = useState(given?.note ?? '');
  const [message, setMessage] = useState(HINT);
  if (snapshot) {
    return (
      given && (
        <p>
          Labelled <Badge status={given.label} /> {plainText(given.note ?? '')}
        </p>
      )
    );
  }

  const save = async (label: Labelling['label']): Promise<void> => {
    try {
      await sendLabel({ ...of, label, note });
      setMessage(label === null ? 'The label was taken back.' : `Saved as ${label}. ${HINT}`);
      onSaved();
    } catch (error) {
      setMessage(`Not saved. ${messageOf(error)}`);
    }
  };
  const button = (label: 'pass' | 'fail', text: string): VNode => (
    <button
      type="button"
      aria-pressed={given?.label === label}
      onClick={() => save(given?.label === label ? null : label)}
    >
      {text}
    </button>
  );

  return (
    <section aria-label="Your label">
      <h3>Your label</h3>
      <div class="row label">
        {button('pass', 'Pass')}
        {button('fail', 'Fail')}
        <input
          aria-label="Note"
          placeholder="Why? (optional)"
          maxLength={4000}
          value={note}
          onInput={(event) => setNote(event.currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && given && save(given.label)}
          onBlur={(event) => given && !isButtonBeside(event) && note !== (given.note ?? '') && save(given.label)}
        />
      </div>
      <small role="status">
        <Message text={message} />
      </small>
    </section>
  );
}

/** A click on Pass or Fail saves the note itself, and must not race a second write. */
function isButtonBeside({ relatedTarget }: FocusEvent): boolean {
  return relatedTarget instanceof Element && relatedTarget.matches('.label button:hover');
}
