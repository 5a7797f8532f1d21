// Ask for the estimate without leaving the page, which would forget the chosen files.
addEventListener("submit", async (event) => {
  if (event.submitter?.name !== "estimate") return;
  event.preventDefault();
  const place = document.querySelector("#estimate");
  place.textContent = "Reading…";
  const body = new FormData(event.target, event.submitter);
  const response = await fetch(location.href, { method: "POST", body }).catch(() => null);
  if (response?.ok && !response.redirected) place.innerHTML = await response.text();
  else place.textContent = "No estimate arrived. Try again.";
});
