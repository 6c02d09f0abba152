import { useContext, useEffect, useRef } from "preact/hooks";
import type { SeekHex } from "../components/fight/board/Board";
import { keyOf } from "../components/fight/board/hexes";
import { FormContext } from "../components/forms/Control";
import type { Field } from "../components/forms/fields";

/** Marks the field's hex on the board, and enters any hex that is clicked there. */
export function HexFromBoard({ field, seekHex }: { field: Field; seekHex: SeekHex }) {
  const form = useContext(FormContext);
  const enter = useRef(form?.enter);
  enter.current = form?.enter;
  const [name, text] = [field.name, String(form?.entries[field.name] ?? field.initial)];
  useEffect(() => {
    const [q = 0, r = 0] = text.match(/-?\d+/g)?.map(Number) ?? [];
    seekHex({ chosen: [q, r], choose: (hex) => enter.current?.(name, keyOf(hex)) });
    return () => seekHex(undefined);
  }, [name, text, seekHex]);
  return null;
}
