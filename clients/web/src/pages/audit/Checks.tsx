import type { Wire } from "../../client";
import { phrase, sentence } from "../wording";

const VERDICTS = {
  pass: ["good", "✓ Pass"],
  fail: ["bad", "✕ Proved wrong"],
  unchecked: ["warn", "? Cannot tell"],
};

export function Verdict({ verdict }: { verdict: Wire.Check["verdict"] }) {
  const [tone, text] = VERDICTS[verdict];
  return <span class={`tag ${tone}`}>{text}</span>;
}

interface Props {
  checks: Record<string, Wire.Check>;
  warnings?: string[];
}

export function Checks({ checks, warnings = [] }: Props) {
  return (
    <>
      <ul class="rows">
        {Object.entries(checks).map(([name, { verdict, detail }]) => (
          <li key={name} data-check={name}>
            <div class="about">
              <b>{phrase(name)}</b>
              <small>{sentence(detail)}</small>
            </div>
            <Verdict verdict={verdict} />
          </li>
        ))}
      </ul>
      <Warnings warnings={warnings} />
    </>
  );
}

export function Warnings({ warnings }: { warnings: string[] }) {
  return warnings.map((warning) => (
    <p class="note warn" key={warning}>
      {sentence(warning)}
    </p>
  ));
}
