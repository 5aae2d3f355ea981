# A project of its own, as a solver would be. It links nothing of Gyre, which its pipeline loads as a plugin.
cmake_minimum_required(VERSION 3.25)
project(DecayingVortex LANGUAGES C CXX)

if(NOT ParaView_FOUND)
  find_package(ParaView REQUIRED)
endif()
find_package(MPI REQUIRED COMPONENTS C)

add_executable(decaying_vortex Adaptor.cxx DecayingVortex.cxx)
target_compile_features(decaying_vortex PRIVATE cxx_std_17)
target_compile_definitions(decaying_vortex PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(decaying_vortex PRIVATE MPI::MPI_C ParaView::Catalyst ParaView::PythonCatalyst VTK::CommonDataModel)
