import { Fold } from "../components/Fold";
import { Problem } from "../components/Frame";
import { useLoaded } from "../components/hooks";
import { useCampaign } from "../context/campaign";
import { when } from "../wording";

export const History = () => (
  <Fold title="The record">
    <Entries />
  </Fold>
);

function Entries() {
  const { api, head } = useCampaign();
  const { value, error } = useLoaded(() => api.history(), head);
  return (
    <>
      <Problem error={error} />
      <ol class="rows record" aria-label="The record, latest first">
        {value?.events.toReversed().map(({ seq, at, narration }) => (
          <li key={seq}>
            <div class="about">
              <span>{narration}</span>
              <small>{when(at)}</small>
            </div>
          </li>
        ))}
      </ol>
    </>
  );
}
