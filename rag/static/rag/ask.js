// The server answers a line at a time: {html} replaces what is shown, and {text} adds to the unchecked answer.
async function showResponse(place) {
  const response = await fetch(location.href, { method: "POST", body: new FormData(place) });
  if (response.redirected) return location.reload();
  if (!response.ok) throw new Error(response.statusText);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (unfinished + piece.value).split("\n");
    unfinished = lines.pop();
    for (const { html, text } of lines.map((line) => JSON.parse(line))) {
      if (html) place.innerHTML = html;
      else place.querySelector("#provisional").append(text);
    }
  }
  if (place.querySelector("#provisional")) throw new Error("it ended early");
}

const place = document.querySelector("#response");
if (place) {
  showResponse(place).catch((error) => {
    place.innerHTML = '<p class="fc-notice" data-state="failed"></p>';
    place.firstChild.textContent = `The answer did not arrive (${error.message}). Ask again.`;
  });
}
