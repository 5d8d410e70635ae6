// A saved report or replay: draws its boards, and lets a report be edited, saved again and printed.
import { Board } from "./board.js";
import { element } from "./dom.js";

const EDITABLE = "h1, .summary p";
const tables = () => document.querySelectorAll(".board table");

export function openReport(contents) {
  // Taken before anything is drawn, so that a saved copy opens just as this file does.
  const undrawn = document.documentElement.cloneNode(true);
  const places = document.querySelectorAll("section");
  const boards = contents.flatMap((data, i) => {
    if (!data) return [];
    const board = new Board(places[i], false);
    board.receive(data, () => {});
    return [board];
  });
  if (!document.querySelector(".summary")) return;
  allowEdits(undrawn);
  document.getElementById("print").onclick = () => print();
  // A browser reports no change of size while it prints, so the charts are redrawn beforehand.
  addEventListener("beforeprint", () => {
    document.body.classList.add("printing");
    for (const board of boards) for (const chart of board.charts) chart.resize();
    // A table that is wider than the page would make the browser shrink the whole report.
    for (const table of tables()) table.style.zoom = Math.min(1, document.body.clientWidth / table.offsetWidth);
  });
  addEventListener("afterprint", () => {
    document.body.classList.remove("printing");
    for (const table of tables()) table.style.zoom = "";
  });
}

function allowEdits(undrawn) {
  const fields = document.querySelectorAll(EDITABLE);
  const warn = (event) => event.preventDefault();
  for (const field of fields) {
    field.contentEditable = "plaintext-only";
    field.oninput = () => {
      document.title = fields[0].textContent;
      addEventListener("beforeunload", warn);
    };
  }
  document.getElementById("save").onclick = () => {
    undrawn.querySelectorAll(EDITABLE).forEach((copy, i) => (copy.textContent = fields[i].innerText));
    undrawn.querySelector("title").textContent = document.title;
    // The scripts add these each time that the file is opened.
    for (const added of undrawn.querySelectorAll("head > style ~ style, .term-meaning")) added.remove();
    const file = new Blob(["<!doctype html>", undrawn.outerHTML], { type: "text/html" });
    element("a", { href: URL.createObjectURL(file), download: "mlscope_report.html" }).click();
    removeEventListener("beforeunload", warn);
  };
}
