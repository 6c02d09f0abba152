import type { ExportFormat } from "../../../client";
import { useFight } from "../../context/fight";
import { download } from "../sharing";
import { ActionButton } from "../actions";

const SUFFIXES = { fight: "fight", jsonl: "jsonl", markdown: "md", csv: "csv", html: "html" };

export function ExportButton({ format, label }: { format: ExportFormat; label: string }) {
  const { id, api } = useFight();
  const save = (file: Blob) => download(`${id}.${SUFFIXES[format]}`, file);
  return <ActionButton onPress={() => api.export(format).then(save)}>{label}</ActionButton>;
}
