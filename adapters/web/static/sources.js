// Keeps progress current, and refuses a file that is too large before it is sent.
(() => {
  "use strict";

  const EVERY_MS = 1000;
  const live = () => [...document.querySelectorAll("[data-live]")];

  async function follow() {
    try {
      const response = document.hidden ? null : await fetch(location.href);
      if (response && response.status < 500) {
        const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
        const pairs = live().map((each) => [each, fresh.getElementById(each.id)]);
        if (pairs.some(([, next]) => !next)) {
          // The notice that it was starting no longer holds.
          const address = new URL(location.href);
          address.searchParams.delete("done");
          history.replaceState(null, "", address);
          return location.reload();
        }
        for (const [each, next] of pairs) if (!each.isEqualNode(next)) each.replaceWith(next);
      }
    } catch {
      // The server is restarting, and the work goes on afterwards.
    }
    setTimeout(follow, EVERY_MS);
  }

  if (live().length) setTimeout(follow, EVERY_MS);

  for (const input of document.querySelectorAll("input[data-largest]")) {
    input.addEventListener("change", () => {
      const largest = Number(input.dataset.largest);
      const refusal = `This file is larger than ${largest / 1e6} MB. Split it, or raise DESKHAND_SOURCE_UPLOAD_MB.`;
      input.setCustomValidity(input.files[0]?.size > largest ? refusal : "");
      input.reportValidity();
    });
  }
})();
