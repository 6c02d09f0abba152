import { useRef, useState } from "preact/hooks";
import { encode } from "uqr";

export function download(name: string, contents: Blob): void {
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(contents);
  anchor.download = name;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

/** Shows text in a box with a Copy button, which also works where the clipboard API is withheld. */
export function Copyable({ label, text }: { label: string; text: string }) {
  const box = useRef<HTMLInputElement>(null);
  const [tried, setTried] = useState<{ text: string; copied: boolean }>();
  async function copy() {
    box.current?.select();
    const copied = await Promise.resolve()
      .then(() => navigator.clipboard.writeText(text))
      .then(() => true)
      .catch(() => document.execCommand("copy"));
    setTried({ text, copied });
  }
  const outcome = tried?.text === text && (tried.copied ? "✓ Copied" : "Copy it by hand");
  return (
    <div class="joined">
      <input ref={box} class="mono" readOnly aria-label={label} value={text} />
      <button type="button" aria-live="polite" onClick={copy}>
        {outcome || "Copy"}
        <span class="unseen"> {label}</span>
      </button>
    </div>
  );
}

export function QrCode({ label, text }: { label: string; text: string }) {
  const { data, size } = encode(text, { border: 4, ecc: "M" });
  const squares = data.flatMap((row, y) =>
    row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={`QR code: ${label}`}>
      <path d={squares.join("")} />
    </svg>
  );
}
