import { Screen } from "@/ui/Screen";
import { SetUpOnly } from "@/ui/SetUpOnly";
import { BudgetList } from "./BudgetList";
import { Prices } from "./Prices";
import { ShippedPrices } from "./ShippedPrices";
import { Spend } from "./Spend";

export default function Costs() {
  return (
    <Screen title="Costs">
      <div className="relative min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-5xl flex-col gap-4 p-4 max-md:px-3">
          <BudgetList />
          <Spend />
          <SetUpOnly>
            <Prices />
            <ShippedPrices />
          </SetUpOnly>
        </div>
      </div>
    </Screen>
  );
}
