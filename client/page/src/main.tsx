import { render } from "preact";
import * as link from "./link";
import "./page.css";

link.start();
render(<p id="status">{link.status}</p>, document.getElementById("page") ?? document.body);
