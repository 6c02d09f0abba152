import { useContext } from "preact/hooks";
import type { Wire } from "../../../client";
import { seatName, useFight } from "../../context/fight";
import { FormContext } from "../forms/Control";
import { OnceChecked } from "./Checking";
import { inForce } from "./moments";
import { REASON, Ruling } from "./Ruling";
import { WillUndo } from "./WillUndo";

export const VERDICTS = {
  stands: "The roll stands",
  upheld: "Upheld, to be put right by hand",
  rewound: "Rewind to before the roll",
};

export function DisputeRuling({ dispute }: { dispute: Wire.Dispute }) {
  const { state } = useFight();
  return (
    <>
      <p>
        <strong>
          <bdi>{seatName(state, dispute.seat)}</bdi> disputes roll #{dispute.roll}:
        </strong>{" "}
        <bdi>{dispute.reason}</bdi>
      </p>
      <Ruling
        type="rule_on_dispute"
        submit="Give the ruling"
        draft={`dispute ${dispute.id}`}
        fields={[
          { name: "verdict", label: "Verdict", choices: Object.entries(VERDICTS), wide: true },
          { ...REASON, required: true },
        ]}
        shape={(values) => ({ ...values, dispute: dispute.id })}
      >
        <IfRewound roll={dispute.roll} />
      </Ruling>
    </>
  );
}

function IfRewound({ roll }: { roll: number }) {
  if (useContext(FormContext)?.entries.verdict !== "rewound") return null;
  return (
    <OnceChecked>
      <UndoneWith roll={roll} />
    </OnceChecked>
  );
}

function UndoneWith({ roll }: { roll: number }) {
  const { history } = useFight().client;
  const prompt = inForce(history.events, roll).findLast(({ type }) => type === "prompt_opened");
  return prompt ? <WillUndo prompt={prompt.seq} /> : null;
}
