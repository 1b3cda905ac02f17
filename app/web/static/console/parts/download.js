import { html } from "../../shared/preact.js";
import { ErrorNotice } from "../../shared/ui.js";
import { useSession } from "../context.js";
import { useAction } from "../hooks/use-action.js";
import { Button } from "./buttons.js";
import { Working } from "./working.js";

function nameIn(response) {
  const encoded = response.headers.get("Content-Disposition")?.match(/filename\*=UTF-8''([^;]+)/)?.[1];
  return encoded && decodeURIComponent(encoded);
}

/** A plain link cannot carry the token, so the file is fetched and then handed to the browser. */
export async function download(api, address, query, name) {
  const response = await api.request("GET", address, { query });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = name ?? nameIn(response);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return response;
}

export function DownloadButton({ address, query, name, children, ...rest }) {
  const { api } = useSession();
  const action = useAction(() => download(api, address, query, name));
  return html`
    <${Button} icon="download" aria-busy=${action.busy} onClick=${action.run} ...${rest}>${children}<//>
    ${action.busy && html`<${Working} otherwise="Preparing the file" />`}
    ${action.error && html`<${ErrorNotice} error=${action.error} />`}`;
}
