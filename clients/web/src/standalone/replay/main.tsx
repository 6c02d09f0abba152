import { render } from "preact";
import { Fault } from "../../client";
import { readRecording } from "./recording";
import { ReplayFile } from "./ReplayFile";

const page = document.getElementById("page") ?? document.body;

function Unreadable({ error }: { error: unknown }) {
  return (
    <main class="narrow">
      <section class="card padded stack">
        <h1>This replay cannot be shown</h1>
        <p role="alert">
          {error instanceof Fault
            ? `The fight in it has been changed since it was signed. ${error.message}.`
            : "The file is cut short or damaged. Download it again, or ask for a new export."}
        </p>
      </section>
    </main>
  );
}

readRecording(document.getElementById("fight")?.textContent ?? "")
  .then(
    (recording) => <ReplayFile recording={recording} />,
    (error) => <Unreadable error={error} />,
  )
  .then((view) => {
    page.replaceChildren();
    render(view, page);
  });
