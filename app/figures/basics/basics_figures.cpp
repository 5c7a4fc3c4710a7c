#include "app/figures/basics/basics_figures.h"

namespace blockscope {

std::vector<Figure> basics_figures() {
    return {rows_figure(),      one_token_figure(),   rotation_figure(),  ffn_figure(),
            additions_figure(), output_head_figure(), cases_figure(),     cups_figure(),
            overlap_figure(),   exchanges_figure(),   loop_costs_figure()};
}

}  // namespace blockscope
