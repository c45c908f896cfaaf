import { build } from "../boot.js";
import { DeviceDialog } from "../device/DeviceDialog.js";
import { collectGames, followLink } from "../device/links.js";
import { KeepOffer } from "../device/site.js";
import { useAction } from "../lib/async.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { LanguageSwitch } from "../lib/Page.js";
import { Piece } from "../lib/Piece.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { addressOf, navigate, useTitle } from "../lib/router.js";
import { useStored } from "../lib/storage.js";
import { report } from "../lib/toasts.js";
import { html, useEffect, useState } from "../lib/ui.js";
import { NameInput } from "../lib/inputs.js";
import { Climb } from "./Climb.js";
import { GameList } from "./GameList.js";
import { guidedGame } from "./lessons.js";
import { useLevel, LevelSlider } from "./levels.js";
import { NewGameDialog } from "./NewGameDialog.js";
import { startTable } from "./newGame.js";
import { CloseWifi } from "./SharedLink.js";
import { ReceivedLink } from "./sharing.js";

const STORY = {
  share: ["token-honey", "token-queen", "token-workers"],
  work: ["bee-1", "hive", "bee-0"],
  bluff: ["token-white", "fist-closed", "token-lilac"],
};

/** @param {{query: URLSearchParams}} props */
export function Home({ query }) {
  useTitle("");
  const [setUp, setSetUp] = useState(query.get("setup"));
  const [changingDevice, setChangingDevice] = useState(false);
  // `query` is new at each navigation, as when a link is pasted.
  useEffect(() => {
    setChangingDevice(false);
    setSetUp(query.get("setup"));
    collectGames().catch(report);
  }, [query]);
  useEffect(() => {
    // Wherever it lands: in the box for a name, a private link would be shown to a whole table.
    /** @param {ClipboardEvent} event */
    const paste = (event) => followLink(event.clipboardData?.getData("text") ?? "") && event.preventDefault();
    addEventListener("paste", paste);
    return () => removeEventListener("paste", paste);
  }, []);
  const close = () => {
    setSetUp(null);
    if (query.has("setup")) navigate("./", { replace: true });
  };
  return html`
    <div class="home">
      <${Piece} name="sky" class="home-sky" />
      <header class="top-bar"><${LanguageSwitch} /></header>
      <main>
        <div class="home-title">
          <h1 tabindex="-1"><${Piece} name="logo" /><span class="sr-only">BZZZ</span></h1>
          <p>${t("lobby.tagline")}</p>
        </div>
        <div class="home-cards">
          <${GameList} />
          <${Play} onSetUp=${setSetUp} />
          <div class="home-side">${build.site && html`<${KeepOffer} />`}<${Climb} /><${Story} /></div>
        </div>
        <nav class="home-more" aria-label=${t("lobby.more")}>
          <a class="button" href=${addressOf("rules")}><${Icon} name="book" />${t("lobby.rules")}</a>
          <a class="button" href=${addressOf("replay")}><${Icon} name="upload" />${t("lobby.open_record")}</a>
          <button class="button" onClick=${() => setChangingDevice(true)}>
            <${Icon} name="phone" />${t("device.title")}
          </button>
          <a class="button" href=${addressOf("workshop")}><${Icon} name="sliders" />${t("lobby.workshop")}</a>
          ${!build.site && html`<${CloseWifi} key=${changingDevice} />`}
        </nav>
      </main>
      <footer>
        <p>${t("lobby.unofficial")} ${build.site && html`<a href="licences.txt">${t("lobby.licences")}</a>`}</p>
        <div class="home-flowers">
          ${["lilac", "white", "poppy", "yellow", "white", "lilac", "yellow"].map(
            (colour) => html`
              <${Piece} name="head-${colour}" />
            `,
          )}
        </div>
      </footer>
      ${setUp && html`<${NewGameDialog} purpose=${setUp} onClose=${close} />`}
      <${ReceivedLink} key=${query} />
      ${changingDevice && html`<${DeviceDialog} onClose=${() => setChangingDevice(false)} />`}
    </div>
  `;
}

/** @param {{onSetUp: (purpose: string) => void}} props */
function Play({ onSetUp }) {
  const [name, setName] = useStored("name", "");
  const [level, setLevel] = useLevel();
  const { run, busy, error } = useAction();
  /** @param {Event} event */
  const play = (event) => {
    event.preventDefault();
    run(startTable);
  };
  return html`
    <form class="card stack home-play" onSubmit=${play} aria-busy=${busy}>
      <label class="field">
        ${t("lobby.your_name")}<${NameInput} value=${name} onChange=${setName} placeholder=${t("lobby.default_name")} />
      </label>
      <${LevelSlider} level=${level} onChange=${setLevel} />
      <button class="button primary large"><${Icon} name="play" />${t("lobby.play_bots")}</button>
      <${ErrorMessage} error=${error} />
      <div class="home-ways">
        <button type="button" class="button" onClick=${() => run(() => startTable({ learn: true }))}>
          <${Icon} name="hint" />${t(guidedGame() ? "lobby.learn_on" : "lobby.learn")}
        </button>
        <button type="button" class="button" onClick=${() => onSetUp("friends")}>
          <${Icon} name="people" />${t("lobby.play_friends")}
        </button>
      </div>
      <button type="button" class="button quiet" onClick=${() => onSetUp("bots")}>
        <${Icon} name="sliders" />${t("lobby.set_up")}
      </button>
    </form>
  `;
}

function Story() {
  return html`
    <section class="card stack home-story">
      <h2>${t("lobby.story")}</h2>
      <ol class="plain stack">
        ${Object.entries(STORY).map(
          ([part, pieces]) => html`
            <li>
              <div class="home-pieces">${pieces.map((name) => html`<${Piece} name=${name} />`)}</div>
              <div><h3>${t(`lobby.story.${part}`)}</h3><p class="muted">${t(`lobby.story.${part}_more`)}</p></div>
            </li>
          `,
        )}
      </ol>
    </section>
  `;
}
