import type { ExportFormat } from "../../../client";
import { useFight } from "../../context/fight";
import { download } from "../sharing";
import { toastError } from "../Toasts";

const SUFFIXES = { fight: "fight", jsonl: "jsonl", markdown: "md", csv: "csv", html: "html" };

export function ExportButton({ format, label }: { format: keyof typeof SUFFIXES; label: string }) {
  const { id, api } = useFight();
  const save = (file: Blob) => download(`${id}.${SUFFIXES[format]}`, file);
  return (
    <button onClick={() => api.export(format as ExportFormat).then(save, toastError)}>
      {label}
    </button>
  );
}
