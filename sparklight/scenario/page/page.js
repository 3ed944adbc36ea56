for (const slider of document.querySelectorAll(".slider")) {
  const handle = slider.querySelector("input");
  const follow = () => slider.style.setProperty("--split", `${handle.value}%`);
  handle.addEventListener("input", follow);
  follow();
}

document.querySelector("header input").addEventListener("input", (event) => {
  const wanted = event.target.value.trim().toLowerCase();
  for (const card of document.querySelectorAll("main > details")) {
    card.hidden = !card.querySelector("h2").textContent.toLowerCase().includes(wanted);
  }
});
