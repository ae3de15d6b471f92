import "./models.css";
import { Redirect, Route, Switch } from "wouter";
import { CataloguePage } from "./catalogue.tsx";
import { ComparePage } from "./compare.tsx";
import { CostsPage } from "./costs.tsx";
import { NEW_EVALUATION } from "./data.ts";
import { EvaluationPage } from "./evaluation.tsx";
import { EvaluationsPage } from "./evaluations.tsx";
import { NewEvaluationPage } from "./new-evaluation.tsx";
import { TaskPage } from "./task.tsx";
import { TasksPage } from "./tasks.tsx";

export default function ModelsPage() {
  return (
    <Switch>
      <Route path="/models" component={TasksPage} />
      <Route path="/models/tasks/:task">{({ task }) => <TaskPage key={task} name={task} />}</Route>
      <Route path="/models/catalogue" component={CataloguePage} />
      <Route path="/models/costs" component={CostsPage} />
      <Route path="/models/evaluations" component={EvaluationsPage} />
      <Route path={NEW_EVALUATION} component={NewEvaluationPage} />
      <Route path="/models/evaluations/compare" component={ComparePage} />
      <Route path={/^\/models\/evaluations\/(?<id>\d{1,12})$/}>
        {({ id }) => <EvaluationPage key={id} id={Number(id)} />}
      </Route>
      <Redirect to="/models" replace />
    </Switch>
  );
}
