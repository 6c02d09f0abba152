// This page's hash is published, so it shares nothing with the other pages but the checks.
import { render } from "preact";
import { Verifier } from "./Verifier";

const page = document.getElementById("page") ?? document.body;
page.replaceChildren();
render(<Verifier />, page);
