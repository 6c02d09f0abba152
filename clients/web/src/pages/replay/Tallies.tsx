import { useFight } from "../context/fight";
import { useLoaded } from "../components/hooks";

export function Tallies({ occasion }: { occasion: unknown }) {
  const summary = useLoaded(useFight().api.summary, occasion).value;
  if (!summary?.fighters.length) return null;
  return (
    <table class="card tallies">
      <thead>
        <tr>
          {["Whole fight", "Hits", "Dealt", "Taken"].map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {summary.fighters.map(({ id, name, hits, attacks, damage_dealt, damage_taken }) => (
          <tr key={id}>
            <th scope="row">{name}</th>
            <td>
              {hits ?? 0}/{attacks ?? 0}
            </td>
            <td>{damage_dealt ?? 0}</td>
            <td>{damage_taken ?? 0}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
