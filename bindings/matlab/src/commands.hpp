// What the M functions ask of the MEX function. Each reads its arguments from the call.
#pragma once

#include "call.hpp"

namespace matlab {

using Results = std::vector<mxArray *>;

Results canny(Call &call);
Results canny_file(Call &call);

Results denoise(Call &call);
Results denoise_file(Call &call);
Results estimate(Call &call);

Results ocr(Call &call);
Results languages(Call &call);

Results list_files(Call &call);
Results open_reader(Call &call);
Results read_page(Call &call);
Results open_writer(Call &call);
Results copy_metadata(Call &call);
Results write_pages(Call &call);
Results write_file(Call &call);
Results finish_writer(Call &call);
Results close_file(Call &call);
void close_all_files();

Results configure(Call &call);
Results devices(Call &call);
Results tune(Call &call);
Results version(Call &call);

}  // namespace matlab
