import { lazy } from "react";
import { mount } from "./app/mount";

const Playground = lazy(() => import("./flows/playground/Playground"));

mount(<Playground />);
