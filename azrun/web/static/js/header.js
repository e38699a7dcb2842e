// What the header says on every page: the report of the study in view, and any work in progress.

import { byId, percent, tell } from "./dom.js";
import { draftLink, reportLink } from "./links.js";
import { addressed, now } from "./pulse.js";

export function showHeader(isDesigning) {
  const { workspace } = now, library = now.library?.cause ? null : now.library, report = byId("report-link");
  report.hidden = isDesigning || !library?.report_is_current;
  report.href = reportLink(addressed().get("study"));
  report.title = `The report of ${library?.study}`;

  const job = now.fault ? null : workspace?.jobs.find(({ state }) => state === "running"), share = job?.progress.share;
  tell(byId("working"), job && `Working on ${job.draft}${share == null ? "" : ` · ${percent(share)}`}`);
  if (job) byId("working").href = draftLink(job.draft);
  tell(byId("study-name"), isDesigning || job ? null : library?.study);
}
