// A tap on a heading in the drawer of contents stays on the page, so the drawer has to close itself.
addEventListener("click", (event) => {
  event.target.closest("a[href^='#']")?.closest("#pst-primary-sidebar-modal, #pst-secondary-sidebar-modal")?.close();
});
