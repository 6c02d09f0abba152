export function Zoom({ zoomIn, zoomOut }: { zoomIn?(): void; zoomOut?(): void }) {
  return (
    <div class="zoom" data-repeatable>
      <button type="button" aria-label="Zoom in" aria-disabled={!zoomIn} onClick={zoomIn}>
        +
      </button>
      <button type="button" aria-label="Zoom out" aria-disabled={!zoomOut} onClick={zoomOut}>
        −
      </button>
    </div>
  );
}
